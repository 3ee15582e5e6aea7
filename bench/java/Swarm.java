import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;

/** Runs a million virtual threads that each yield once, twice over; prints the second run's ms. */
public final class Swarm {
    private static final int BATCHES = 100;
    private static final int BATCH = 10_000;

    private static long run(ThreadFactory factory) throws InterruptedException {
        long start = System.nanoTime();
        for (int batch = 0; batch < BATCHES; batch++) {
            CountDownLatch done = new CountDownLatch(BATCH);
            Runnable task =
                    () -> {
                        Thread.yield();
                        done.countDown();
                    };
            for (int i = 0; i < BATCH; i++) {
                factory.newThread(task).start();
            }
            done.await();
        }
        return (System.nanoTime() - start) / 1_000_000;
    }

    public static void main(String[] arguments) throws Exception {
        // By reflection, since the benchmarks are compiled for Java 8.
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        ThreadFactory factory =
                (ThreadFactory)
                        Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
        run(factory);
        System.out.println(run(factory));
    }
}
