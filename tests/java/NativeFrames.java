import java.io.File;

/** Spends its time in libraries without frame pointers. Usage: MODE LIBRARY... */
final class NativeFrames {
    private NativeFrames() {}

    private static native long open(String path);

    private static native void close(long library);

    private static native void work(long library, long cpuMicros);

    private static native void callBack(long library);

    static void calledBack() {
        Spin.cpuMillis(300);
    }

    static void first(String path, long cpuMicros) {
        long library = open(path);
        work(library, cpuMicros);
        close(library);
    }

    static void other(String path, long cpuMicros) {
        long library = open(path);
        work(library, cpuMicros);
        close(library);
    }

    /** Each library runs on a thread named after it, and stays loaded. */
    static void each(String[] paths) throws InterruptedException {
        for (String path : paths) {
            File file = new File(path);
            long library = open(file.getAbsolutePath());
            if (path.contains("deleted") && !file.delete()) {
                throw new IllegalStateException("cannot delete " + path);
            }
            Spin.run(file.getName(), () -> work(library, 400_000));
        }
        callBack(open(paths[0]));
    }

    /** Two libraries take turns at the same addresses. */
    static void storm(String firstPath, String otherPath) throws InterruptedException {
        long end = System.nanoTime() + 2_000_000_000L;
        Thread[] threads = new Thread[2];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Spin.start("storm", () -> {
                for (int turn = 0; turn < 200 || System.nanoTime() < end; turn++) {
                    first(firstPath, 200);
                    other(otherPath, 200);
                }
            });
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Spin.run("calm", () -> other(otherPath, 1_500_000));
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("native_frames");
        if (args[0].equals("storm")) {
            storm(args[1], args[2]);
        } else {
            each(java.util.Arrays.copyOfRange(args, 1, args.length));
        }
    }
}
