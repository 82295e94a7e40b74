import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Fields of one name in an interface and in a superclass, as separate compilation leaves them. */
public class InheritedFields {
    public interface Top {
        String shared = String.valueOf("interface");
    }

    public interface Middle extends Top {}

    public static class Base implements Top {
        /** The loader renames it to `shared`. */
        public static String sharez = "superclass";
    }

    public static class Inherits extends Base {}

    public static class Repeats extends Base implements Top {}

    public static class RepeatsIndirectly extends Base implements Middle {}

    public static class Reader implements Runnable {
        @Override
        public void run() {
            System.out.println(Inherits.shared);
            System.out.println(Repeats.shared);
            System.out.println(RepeatsIndirectly.shared);
        }
    }

    public static void main(String[] arguments) throws Exception {
        ClassLoader renaming = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                try (InputStream input = InheritedFields.class.getResourceAsStream(name + ".class")) {
                    String text = new String(input.readAllBytes(), StandardCharsets.ISO_8859_1);
                    byte[] bytes = text.replace("sharez", "shared").getBytes(StandardCharsets.ISO_8859_1);
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (java.io.IOException failure) {
                    throw new ClassNotFoundException(name, failure);
                }
            }
        };
        ((Runnable) renaming.loadClass("InheritedFields$Reader").getConstructor().newInstance()).run();
    }
}
