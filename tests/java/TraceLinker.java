import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;

/** Has the JVM verify every class of some jars and JDK modules, and prints those that fail. */
public final class TraceLinker {
    static int linked;

    static void link(String name, ClassLoader loader) {
        try {
            Class.forName(name, false, loader).getDeclaredConstructors();
            linked++;
        } catch (VerifyError | ClassFormatError e) {
            System.out.println(name + ": " + e);
        } catch (ClassNotFoundException | LinkageError e) {
            System.err.println(name + " needs what is not installed: " + e);
        }
    }

    static void linkAll(Path root, ClassLoader loader) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            files.map(file -> root.relativize(file).toString())
                    .filter(name -> name.endsWith(".class") && !name.contains("-"))
                    // Of JDK 8's rt.jar, leave out the desktop and CORBA.
                    .filter(name -> !name.matches("(sun|javax)/(awt|swing|java2d).*|java/awt.*")
                            && !name.matches("com/sun/(?!org).*|org/omg.*"))
                    .forEach(name -> link(name.substring(0, name.length() - 6).replace('/', '.'),
                            loader));
        }
    }

    public static void main(String[] sources) throws IOException {
        for (String source : sources) {
            if (source.endsWith(".jar")) {
                linkAll(FileSystems.newFileSystem(Paths.get(source), (ClassLoader) null).getPath("/"),
                        new URLClassLoader(new URL[] {new File(source).toURI().toURL()}));
            } else {
                linkAll(Paths.get(URI.create("jrt:/" + source)), null);
            }
        }
        System.out.println("linked " + linked);
    }
}
