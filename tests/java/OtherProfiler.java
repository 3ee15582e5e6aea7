/** Another library takes SIGPROF for a timer of its own, while the JVM is being profiled. */
public final class OtherProfiler {
    private static native void start();

    /** The signals of its own timer that its handler has had. */
    private static native int ticks();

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
        System.out.println(ticks());
    }
}
