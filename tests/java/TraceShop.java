import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.function.IntUnaryOperator;

/** Serves 100 orders for each line of input, through every kind of call. */
public final class TraceShop {
    interface Payment<T> {
        void pay(T amount);
    }

    abstract static class Remote implements Payment<Integer> {}

    static class Card extends Remote {
        @Override
        public void pay(Integer amount) {
            Ledger.write();
        }
    }

    static class Till {
        public void pay(Object amount) {
            Ledger.write();
        }
    }

    /** Inherits its implementation from a class that knows nothing of the interface. */
    static class Cash extends Till implements Payment<Object> {}

    static class Ledger {
        static void write() {
            flush();
        }

        static void flush() {
            tooDeep();
        }

        static void tooDeep() {}
    }

    static class Stock {
        void reserve() {}
    }

    static class Shelf extends Stock {}

    static class Unrelated {
        void pay(Object amount) {}
    }

    static class Discounts {
        static final IntUnaryOperator HALF = price -> price / 2;
    }

    static class Shop {
        static void checkout(int order, IntUnaryOperator discount) {
            new Shelf().reserve();
            Payment<? super Integer> payment = order % 4 == 0 ? new Cash() : new Card();
            payment.pay(discount.applyAsInt(order));
            if (order % 10 == 0) {
                throw new IllegalStateException();
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        System.out.println("ready");
        for (String line; (line = input.readLine()) != null;) {
            for (int order = 0; order < 100; order++) {
                Ledger.write();
                new Stock().reserve();
                new Unrelated().pay(order);
                try {
                    Shop.checkout(order, Discounts.HALF);
                } catch (IllegalStateException e) {
                    Ledger.flush();
                }
            }
            System.out.println("served " + line);
        }
    }
}
