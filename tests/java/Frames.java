import java.util.concurrent.CountDownLatch;

/** One small thread for each thing that a stack or its thread's name must get right. */
public final class Frames {
    private static int inlined(int value) {
        return (value * 31 + 7) % 1009 * (value | 1) / (value & 63 | 1) % (value >>> 4 | 3); // hot line
    }

    /** A counted loop over an inlined leaf has no safepoint to be sampled at. */
    private static void loop() {
        while (Spin.cpuNanos() < 400_000_000) {
            int value = 1;
            for (int i = 0; i < 100_000; i++) {
                value = inlined(value + i);
            }
            Spin.sink = value;
        }
    }

    private static void descend(int depth) {
        if (depth == 0) {
            Spin.cpuMillis(60);
        } else {
            descend(depth - 1);
        }
    }

    private static final class Initialised {
        static {
            Spin.cpuMillis(60);
        }

        static void touch() {}
    }

    private static void rename() {
        Spin.cpuMillis(20);
        Thread.currentThread().setName("renamed; <b>\u65e5\u672c\ud83d\ude00 with a name longer than the kernel keeps");
        Spin.cpuMillis(300);
    }

    private static void crowd(int size) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(size), worked = new CountDownLatch(size);
        for (int i = 0; i < size; i++) {
            Spin.start("crowd-" + i, () -> {
                try {
                    started.countDown();
                    started.await();
                    Spin.cpuMillis(1);
                    worked.countDown();
                    worked.await();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            });
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Spin.cpuMillis(30);
        if (args.length > 0) {
            crowd(Integer.parseInt(args[0]));
            return;
        }
        Spin.run("loop", Frames::loop);
        Spin.run("deep", () -> descend(1500));
        Spin.run("too-deep", () -> descend(3000));
        Spin.run("upcall", () -> Initialised.touch());
        Spin.run("unnamed", Frames::rename);
        System.out.println("threads in the application's group: " + Thread.activeCount());
    }
}
