/** Prints where each named class comes from, and whether its assertions are on. */
public class BootPath {
    public static void main(String[] names) throws Exception {
        for (String name : names) {
            Class<?> found = Class.forName(name);
            System.out.println(name + " " + found.getClassLoader() + " " + found.getModule().getName() + " " + found.desiredAssertionStatus());
        }
    }
}
