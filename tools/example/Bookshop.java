import java.time.Duration;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.LockSupport;
import sampler.Category;
import sampler.Event;
import sampler.EventStream;
import sampler.Label;
import sampler.Name;
import sampler.Sampler;
import sampler.Scope;
import sampler.Traced;

/**
 * A service whose data-access methods feed timers, though they hold no timing code. It serves 200
 * orders for each line that it reads, and prints its timers when its input ends.
 */
public final class Bookshop {
    @Traced
    static final class Books {
        static int priceOf(int book) {
            LockSupport.parkNanos(200_000);
            if (book % 10 == 0) {
                throw new NoSuchElementException("book " + book + " is sold out");
            }
            return 500 + book;
        }

        static void saveOrder(int book) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    @Name("bookshop.Order")
    @Label("Order")
    @Category("Bookshop")
    static final class Order extends Event {
        int cents;
        String error;
    }

    /** Stands for Micrometer's Timer: there, this is registry.timer(name).record(duration). */
    static final class Timer {
        long count;
        Duration total = Duration.ZERO;

        void record(Duration duration) {
            count++;
            total = total.plus(duration);
        }
    }

    private Bookshop() {}

    @SuppressWarnings("try")
    static void order(int book) {
        try (Scope scope = Sampler.label("endpoint", "/order")) {
            Order order = new Order();
            order.begin();
            try {
                order.cents = Books.priceOf(book);
                Books.saveOrder(book);
            } catch (NoSuchElementException soldOut) {
                order.error = soldOut.getMessage();
            }
            order.commit();
        }
    }

    public static void main(String[] args) throws Exception {
        Map<String, Timer> timers = new ConcurrentSkipListMap<>();
        try (EventStream stream = new EventStream()) {
            stream.onEvent("call", call -> timers
                    .computeIfAbsent(call.getString("method"), method -> new Timer())
                    .record(call.getDuration()));
            stream.startAsync();
            System.out.println("ready");
            for (int next; (next = System.in.read()) >= 0; ) {
                for (int book = 0; next == '\n' && book < 200; book++) {
                    order(book);
                }
            }
            stream.stop();
        }
        timers.forEach((method, timer) -> System.out.println(
                method + " " + timer.count + " calls " + timer.total.toNanos() / 1e9 + " s"));
    }
}
