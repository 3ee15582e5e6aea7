/** Makes objects until their constructors are compiled. */
public final class TraceEmpty {
    static volatile Object kept;

    public static void main(String[] args) {
        for (int i = 0; i < 200_000; i++) {
            kept = new Object();
            kept = new TraceEmpty();
        }
    }
}
