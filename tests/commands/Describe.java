import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Prints the VM's name, the property "greeting" and the arguments. "child" asks a child JVM, and
 * "bare-child" one that has -server and an empty environment.
 */
public class Describe {
    public static void main(String[] arguments) throws Exception {
        List<String> words = Arrays.asList(arguments);
        if (words.contains("child") || words.contains("bare-child")) {
            String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
            String classPath = System.getProperty("java.class.path");
            ProcessBuilder child = new ProcessBuilder(java, "-cp", classPath, "Describe");
            if (words.contains("bare-child")) {
                child.command().add(1, "-server");
                child.environment().clear();
            }
            child.inheritIO().start().waitFor();
            return;
        }
        System.out.println(System.getProperty("java.vm.name"));
        System.out.println(System.getProperty("greeting"));
        System.out.println(words);
    }
}
