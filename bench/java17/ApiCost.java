import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import jdk.jfr.consumer.RecordingStream;
import sampler.EventStream;
import sampler.Sampler;
import sampler.Scope;

/** Measures sampler.jar, or the same calls of JFR. Prints "result" and the figures. */
@SuppressWarnings("try")
public final class ApiCost {
    @sampler.Name("bench.Order")
    static final class Ours extends sampler.Event {
        long number;
        String path;
    }

    @jdk.jfr.Name("bench.Order")
    static final class Theirs extends jdk.jfr.Event {
        long number;
        String path;
    }

    static final String[] PATHS = {"/pay", "/search", "/cart/items", "/login"};
    static final String[] IDS = new String[1024];
    static final int BURST = 1000;
    static long sink;

    static void ours(long number) {
        Ours event = new Ours();
        event.begin();
        event.number = number;
        event.path = PATHS[(int) number & 3];
        event.commit();
    }

    static void theirs(long number) {
        Theirs event = new Theirs();
        event.begin();
        event.number = number;
        event.path = PATHS[(int) number & 3];
        event.commit();
    }

    static void label(String value, int number) {
        try (Scope scope = Sampler.label("endpoint", value)) {
            sink += number;
        }
    }

    static void descend(int depth, IntConsumer work) {
        if (depth > 0) {
            descend(depth - 1, work);
            return;
        }
        for (int i = 0; i < BURST; i++) {
            work.accept(i);
        }
    }

    static long cpuNanos() {
        return ((com.sun.management.OperatingSystemMXBean)
                ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime();
    }

    /** The second of two passes counts. Pauses let a recorder keep up, so that nothing is dropped. */
    static void time(IntConsumer work, int bursts, long pauseNanos) {
        for (int pass = 0; pass < 2; pass++) {
            long startCpu = cpuNanos();
            long spent = 0;
            for (int burst = 0; burst < bursts; burst++) {
                long start = System.nanoTime();
                descend(10, work);
                spent += System.nanoTime() - start;
                if (pauseNanos > 0) {
                    LockSupport.parkNanos(pauseNanos);
                }
            }
            double count = (double) bursts * BURST;
            if (pass == 1) {
                System.out.println("result " + spent / count + " " + (cpuNanos() - startCpu) / count);
            }
        }
    }

    static AutoCloseable openOurs(LongConsumer receiver) {
        EventStream stream = new EventStream();
        stream.onEvent("bench.Order", event -> receiver.accept(event.getLong("number")));
        stream.startAsync();
        return stream;
    }

    static AutoCloseable openTheirs(LongConsumer receiver) {
        RecordingStream stream = new RecordingStream();
        stream.enable("bench.Order").withThreshold(Duration.ZERO);
        stream.onEvent("bench.Order", event -> receiver.accept(event.getLong("number")));
        stream.startAsync();
        return stream;
    }

    /** The milliseconds that opening takes, and the median and p99 from commit to callback. */
    static void stream(boolean isOurs) throws Exception {
        long[] delays = new long[500];
        AtomicInteger count = new AtomicInteger();
        CountDownLatch all = new CountDownLatch(delays.length);
        LongConsumer receiver = sent -> {
            delays[count.getAndIncrement()] = System.nanoTime() - sent;
            all.countDown();
        };
        long start = System.nanoTime();
        try (AutoCloseable stream = isOurs ? openOurs(receiver) : openTheirs(receiver)) {
            long opening = System.nanoTime() - start;
            LongConsumer sender = isOurs ? ApiCost::ours : ApiCost::theirs;
            for (int i = 0; i < delays.length; i++) {
                sender.accept(System.nanoTime());
                LockSupport.parkNanos(3_700_000);
            }
            all.await();
            Arrays.sort(delays);
            System.out.println("result " + opening / 1e6 + " " + delays[delays.length / 2] / 1e6
                    + " " + delays[delays.length * 99 / 100] / 1e6);
        }
    }

    /** Arguments: what to measure, sampler or jfr, and for times the bursts and the pause. */
    public static void main(String[] args) throws Exception {
        boolean isOurs = !args[1].equals("jfr");
        if (args[0].equals("stream")) {
            stream(isOurs);
            return;
        }
        Arrays.setAll(IDS, i -> UUID.randomUUID().toString());
        IntConsumer work = args[0].startsWith("label") ? i -> label(PATHS[i & 3], i)
                : args[0].equals("id") ? i -> label(IDS[i], i)
                : isOurs ? ApiCost::ours : ApiCost::theirs;
        Runnable run = () -> time(work, Integer.parseInt(args[2]), Long.parseLong(args[3]));
        if (args[0].endsWith("-virtual")) {
            ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, run))
                    .join();
        } else {
            run.run();
        }
    }
}
