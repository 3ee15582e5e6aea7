/** Has native code control the profiler and set labels. */
final class ApiFromC {
    private ApiFromC() {}

    static native void run();

    public static void main(String[] args) {
        System.loadLibrary("c_api");
        run();
    }
}
