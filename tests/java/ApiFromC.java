import sampler.Sampler;

/** Has native code control the profiler and set labels. */
final class ApiFromC {
    private ApiFromC() {}

    static native void run();

    static native void label();

    public static void main(String[] args) {
        System.loadLibrary("c_api");
        run();
        Sampler.start("file=both.smp");
        ApiLabels.mark("before");
        label();
        Sampler.label("from", "Java");
        ApiLabels.mark("after");
    }
}
