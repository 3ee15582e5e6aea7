import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;

/**
 * A busy program with as many classes as its argument says. For each line of input it prints its
 * longest pause since the last, in nanoseconds, and the bytes of Metaspace and code cache in use.
 */
public final class Crowded extends ClassLoader {
    private static final AtomicLong LONGEST_PAUSE_NS = new AtomicLong();
    static volatile long sink;

    /** Copied under other names of the same length. */
    public static final class Part000000 implements LongUnaryOperator {
        private long first(long value) { return second(value + 1); }
        private long second(long value) { return third(value * 31); }
        private long third(long value) { return fourth(value ^ value >>> 7); }
        private long fourth(long value) { return fifth(value - 3); }
        private long fifth(long value) { return sixth(value * 17); }
        private long sixth(long value) { return seventh(value ^ value << 5); }
        private long seventh(long value) { return eighth(value + 9); }
        private long eighth(long value) { return value * 13; }

        @Override
        public long applyAsLong(long value) { return first(value); }
    }

    private static String template() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = Crowded.class.getResourceAsStream("Crowded$Part000000.class")) {
            for (int next = in.read(); next >= 0; next = in.read()) {
                bytes.write(next);
            }
        }
        return new String(bytes.toByteArray(), StandardCharsets.ISO_8859_1);
    }

    private LongUnaryOperator copy(String template, int number) throws ReflectiveOperationException {
        byte[] bytes = template.replace("Part000000", "Part" + (100_000 + number))
                .getBytes(StandardCharsets.ISO_8859_1);
        return (LongUnaryOperator)
                defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
    }

    private static void work(LongUnaryOperator[] parts) {
        for (long last = System.nanoTime(); ; ) {
            for (int i = 0; i < 200; i++) {
                sink = parts[i].applyAsLong(sink);
            }
            long now = System.nanoTime();
            LONGEST_PAUSE_NS.accumulateAndGet(now - last, Math::max);
            last = now;
        }
    }

    private static long used(String name) {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().contains(name))
                .map(MemoryPoolMXBean::getUsage)
                .mapToLong(usage -> usage.getUsed())
                .sum();
    }

    public static void main(String[] args) throws Exception {
        Crowded loader = new Crowded();
        String template = template();
        LongUnaryOperator[] parts = new LongUnaryOperator[Integer.parseInt(args[0])];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = loader.copy(template, i);
            sink = parts[i].applyAsLong(sink);
        }
        Thread worker = new Thread(() -> work(parts), "worker");
        worker.setDaemon(true);
        worker.start();
        Thread.sleep(700);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        while (in.readLine() != null) {
            long pauseNs = LONGEST_PAUSE_NS.getAndSet(0);
            System.out.println(pauseNs + " " + used("Metaspace") + " " + used("Code"));
        }
    }
}
