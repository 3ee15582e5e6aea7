package sampler;

/** What later versions of Java say of a thread, in terms that Java 8 has. */
final class Threads {
    private static final Class<?> VIRTUAL = findVirtual();

    private Threads() {}

    private static Class<?> findVirtual() {
        try {
            return Class.forName("java.lang.VirtualThread", false, null);
        } catch (ClassNotFoundException | SecurityException none) {
            return null;
        }
    }

    static boolean isVirtual(Thread thread) {
        return thread.getClass() == VIRTUAL;
    }

    @SuppressWarnings("deprecation")
    static long idOf(Thread thread) {
        return thread.getId();
    }
}
