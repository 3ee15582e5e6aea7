package sampler;

/** What later versions of Java say of a thread, in terms that Java 8 has. */
final class Threads {
    private static final Class<?> VIRTUAL = findVirtual();

    /** A subclass may number its threads itself, and such numbers need not be unique. */
    private static final ClassValue<Boolean> KEEPS_ITS_ID = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod("getId").getDeclaringClass() == Thread.class;
            } catch (NoSuchMethodException | SecurityException | LinkageError unknown) {
                return false;
            }
        }
    };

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
        Class<?> type = thread.getClass();
        return type == Thread.class || type == VIRTUAL || KEEPS_ITS_ID.get(type)
                ? thread.getId()
                : Agent.threadId(thread);
    }
}
