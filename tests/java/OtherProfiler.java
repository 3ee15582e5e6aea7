/** Another library takes SIGPROF for a timer of its own, while the JVM is being profiled. */
public final class OtherProfiler {
    private static native void start();

    /** The signals of its own timer that its handler has had. */
    private static native int ticks();

    /** Stops the timer, and returns the number of its periods by the clock that it ran on. */
    private static native int stop();

    private static void before() {
        Spin.cpuMillis(100);
    }

    private static void after() {
        Spin.cpuMillis(1000);
    }

    public static void main(String[] args) {
        System.loadLibrary("other_profiler");
        before();
        start();
        after();
        for (int i = 0; i < 2000 && ticks() < 100; i++) {
            Spin.steps(5_000_000);
        }
        int due = stop();
        System.out.println(ticks() + " " + due);
    }
}
