import java.util.Objects;
import java.util.function.BooleanSupplier;

/** Assertions for fixtures that judge for themselves. */
final class Check {
    private Check() {}

    static void that(boolean holds, Object what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    static void equal(Object actual, Object expected) {
        that(Objects.equals(actual, expected), actual + " is not " + expected);
    }

    static void fails(Class<?> type, String message, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException failure) {
            that(type.isInstance(failure) && failure.getMessage().contains(message), failure);
            return;
        }
        throw new AssertionError("nothing said: " + message);
    }

    static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            that(System.nanoTime() - start < 60e9, "timed out waiting for " + what);
            Thread.sleep(5);
        }
    }
}
