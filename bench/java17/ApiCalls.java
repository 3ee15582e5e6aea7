import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import jdk.jfr.Recording;
import sampler.Sampler;

/** Times each call of sampler.jar, or its like in the JDK. Usage: sampler|jfr THREADS */
public final class ApiCalls {
    interface Call {
        void run() throws Exception;
    }

    private static Recording recording;

    static void time(String name, Call call) throws Exception {
        long start = System.nanoTime();
        call.run();
        System.out.println("result " + (System.nanoTime() - start) / 1e6 + " " + name);
    }

    static void startTheirs() {
        recording = new Recording();
        recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
        recording.start();
    }

    static void stopTheirs() throws Exception {
        recording.setDestination(Path.of("stopped.jfr"));
        recording.stop();
    }

    static void snapshotTheirs() {
        var threads = ManagementFactory.getThreadMXBean();
        for (var thread : threads.getThreadInfo(threads.getAllThreadIds())) {
            threads.getThreadCpuTime(thread.getThreadId());
        }
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
    }

    /** Nanoseconds of all CPU time for each event that reaches a callback. */
    static void stream(boolean isOurs, LongConsumer send) throws Exception {
        int count = 200_000;
        CountDownLatch all = new CountDownLatch(count);
        LongConsumer receiver = number -> all.countDown();
        AutoCloseable stream = isOurs ? ApiCost.openOurs(receiver) : ApiCost.openTheirs(receiver);
        long start = ApiCost.cpuNanos();
        for (int i = 0; i < count; i++) {
            send.accept(i);
            if (i % 500 == 0) {
                LockSupport.parkNanos(1_000_000);
            }
        }
        all.await();
        System.out.println("result " + (ApiCost.cpuNanos() - start) / 1e6
                + " CPU time to stream 200,000 events");
        time("closing a stream", stream::close);
    }

    public static void main(String[] args) throws Exception {
        boolean isOurs = !args[0].equals("jfr");
        for (int i = Integer.parseInt(args[1]); i > 0; i--) {
            Thread thread = new Thread(LockSupport::park);
            thread.setDaemon(true);
            thread.start();
        }
        LongConsumer send = isOurs ? ApiCost::ours : ApiCost::theirs;
        for (String which : new String[] {"first ", "second "}) {
            time(which + "start", isOurs ? () -> Sampler.start("file=run.smp") : ApiCalls::startTheirs);
            time(which + "event", () -> send.accept(0));
            time(which + "snapshot", isOurs ? Sampler::snapshot : ApiCalls::snapshotTheirs);
            time(which + "dump", isOurs ? () -> Sampler.dump(Path.of("dump.smp"))
                                        : () -> recording.dump(Path.of("dump.jfr")));
            time(which + "stop", isOurs ? Sampler::stop : ApiCalls::stopTheirs);
        }
        stream(isOurs, send);
    }
}
