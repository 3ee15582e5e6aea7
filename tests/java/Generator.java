import java.nio.file.Files;
import java.nio.file.Paths;

/** Defines a class COUNT times, each in a loader that it drops, and runs the last. Usage: FILE COUNT */
final class Generator extends ClassLoader {
    private Generator() {}

    public static void main(String[] args) throws Exception {
        byte[] bytes = Files.readAllBytes(Paths.get(args[0]));
        Runnable last = null;
        for (int i = Integer.parseInt(args[1]); i > 0; i--) {
            Class<?> type = new Generator().defineClass(null, bytes, 0, bytes.length);
            last = (Runnable) type.getConstructor().newInstance();
        }
        last.run();
    }
}
