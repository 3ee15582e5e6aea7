import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

/**
 * Defines copies of the class in Wide0000.class, dropping their loaders, and runs the last.
 * Usage: COPIES COPIES_IN_A_LOADER CPU_MILLIS
 */
public final class Generator extends ClassLoader {
    private static long cpuMillis;

    private Generator() {}

    public static void work() {
        System.out.println("ready");
        Spin.cpuMillis(cpuMillis);
    }

    public static void main(String[] args) throws Exception {
        String original = new String(Files.readAllBytes(Paths.get("Wide0000.class")),
                StandardCharsets.ISO_8859_1);
        cpuMillis = Long.parseLong(args[2]);
        Generator loader = null;
        Runnable last = null;
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            loader = i % Integer.parseInt(args[1]) == 0 ? new Generator() : loader;
            byte[] bytes = original.replace("Wide0000", "Wide" + (1000 + i))
                    .getBytes(StandardCharsets.ISO_8859_1);
            last = (Runnable) loader.defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
        last.run();
    }
}
