import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * A deep stack of distinct methods, as a real program has. Recursion would let a walker find all
 * that it needs in the CPU's cache, so each step is a separate copy of one class.
 */
public abstract class Descent {
    static final int COPIES = 256;

    public Descent next;

    public Descent() {}

    public abstract int descend(int depth, Runnable leaf);

    public static final class Step extends Descent {
        public Step() {}

        @Override
        public int descend(int depth, Runnable leaf) {
            if (depth > 1) {
                return next.descend(depth - 1, leaf) * 31 + depth;
            }
            leaf.run();
            return 0;
        }
    }

    private static final class Copier extends ClassLoader {
        Descent copy(byte[] bytes) throws ReflectiveOperationException {
            Class<?> copy = defineClass(null, bytes, 0, bytes.length);
            return (Descent) copy.getConstructor().newInstance();
        }
    }

    static Descent ring() throws IOException, ReflectiveOperationException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = Descent.class.getResourceAsStream("Descent$Step.class")) {
            for (int value; (value = in.read()) >= 0; ) {
                bytes.write(value);
            }
        }
        Descent last = new Copier().copy(bytes.toByteArray());
        Descent first = last;
        for (int i = 1; i < COPIES; i++) {
            Descent step = new Copier().copy(bytes.toByteArray());
            step.next = first;
            first = step;
        }
        last.next = first;
        return first;
    }
}
