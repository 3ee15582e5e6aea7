import java.time.Duration;
import java.util.concurrent.TimeUnit;
import sampler.Bytes;
import sampler.Category;
import sampler.Description;
import sampler.Event;
import sampler.Label;
import sampler.Name;
import sampler.Sampler;
import sampler.Scope;
import sampler.StackTrace;
import sampler.Threshold;
import sampler.Traced;

/** Commits custom events and calls traced methods, once or, with an argument, until it is ended. */
final class ApiEvents {
    static final String ODD = "\"<b>\u00e9\ud83d\ude00\\";

    @Category("Shop")
    abstract static class Sale extends Event {
        String customer;
    }

    @Name("shop.Payment")
    @Label("Card payment")
    @Description("A charge")
    static final class Payment extends Sale {
        static int ignored;
        transient int skipped;
        Object opaque;
        long cents;
        @Bytes int size;
        float rate;
        boolean failed;
        char grade;
        TimeUnit unit;
        Class<?> kind;
        Duration waited;
        @Name("shop") private short stack;
    }

    @Threshold(value = 1, unit = TimeUnit.HOURS)
    @StackTrace(false)
    static final class Rare extends Event {
        int stack;
    }

    @Name("cpu")
    static final class Clashing extends Event {}

    @Traced
    static final class Store {
        static void load() {}
    }

    private ApiEvents() {}

    @Traced
    static void pay(int number) {
        Payment payment = new Payment();
        payment.begin();
        Store.load();
        payment.customer = number == 0 ? ODD : null;
        payment.cents = -number;
        payment.size = 1024;
        payment.rate = 0.5f;
        payment.failed = number % 4 == 3;
        payment.grade = 'A';
        payment.unit = TimeUnit.DAYS;
        payment.kind = String.class;
        payment.waited = Duration.ofMillis(3);
        payment.stack = 7;
        payment.commit();
    }

    @SuppressWarnings("try")
    static void trade() {
        try (Scope scope = Sampler.label("endpoint", ODD)) {
            for (int i = 0; i < 100; i++) {
                pay(i);
                new Rare().commit();
                new Clashing().commit();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        trade();
        System.out.println("loaded " + Sampler.isLoaded() + ", enabled " + new Payment().isEnabled());
        System.out.println("ready");
        while (args.length > 0) {
            trade();
            Thread.sleep(20);
        }
    }
}
