import java.nio.file.Path;
import java.util.Arrays;

/** Prints the VM's name, the property "greeting" and the arguments; "child" asks a child JVM. */
public class Describe {
    public static void main(String[] arguments) throws Exception {
        if (Arrays.asList(arguments).contains("child")) {
            String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
            String classPath = System.getProperty("java.class.path");
            new ProcessBuilder(java, "-cp", classPath, "Describe").inheritIO().start().waitFor();
            return;
        }
        System.out.println(System.getProperty("java.vm.name"));
        System.out.println(System.getProperty("greeting"));
        System.out.println(Arrays.toString(arguments));
    }
}
