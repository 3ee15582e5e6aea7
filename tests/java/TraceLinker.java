import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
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

    /** Of JDK 8's rt.jar, leaves out the desktop and CORBA. */
    static boolean isWanted(String name) {
        return !name.contains("awt/") && !name.contains("swing/") && !name.contains("java2d/")
                && !name.startsWith("org/omg")
                && (!name.startsWith("com/sun/") || name.startsWith("com/sun/org/"));
    }

    static void linkAll(Path root, ClassLoader loader) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            files.map(file -> root.relativize(file).toString())
                    .filter(name -> name.endsWith(".class") && !name.contains("-"))
                    .filter(TraceLinker::isWanted)
                    .forEach(name -> link(name.substring(0, name.length() - 6).replace('/', '.'),
                            loader));
        }
    }

    public static void main(String[] sources) throws IOException {
        for (String source : sources) {
            if (source.endsWith(".jar")) {
                FileSystem jar = FileSystems.newFileSystem(Paths.get(source), (ClassLoader) null);
                linkAll(jar.getPath("/"),
                        new URLClassLoader(new URL[] {new File(source).toURI().toURL()}));
            } else {
                linkAll(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", source),
                        null);
            }
        }
        System.out.println("linked " + linked);
    }
}
