import sampler.Event;
import sampler.Label;
import sampler.Name;

/**
 * The shop, with payments as custom events. With a number it is idle instead, and once its events
 * are wanted it commits that many, each with 8 kB of text that no other has.
 */
public final class Market {
    @Name("shop.Payment")
    @Label("Card payment")
    static final class Payment extends Event {
        String card;
        long cents;
        boolean failed;
    }

    private static void pay(int number, String card, int steps) {
        Payment payment = new Payment();
        payment.begin();
        Spin.steps(steps);
        payment.card = card;
        payment.cents = number;
        payment.failed = number % 4 == 0;
        payment.commit();
    }

    private static void trade() {
        for (int number = 0; ; number++) {
            pay(number, number % 2 == 0 ? "visa" : "amex", 200_000);
            java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
        }
    }

    private static void flood(int count) throws InterruptedException {
        System.out.println("ready");
        while (!new Payment().isEnabled()) {
            Thread.sleep(20);
        }
        String padding = new String(new char[8000]).replace('\0', 'x');
        for (int number = 0; number < count; number++) {
            pay(number, number + padding, 0);
            if (number % 16 == 0) {
                Thread.sleep(1);
            }
        }
        System.out.println("done");
        Thread.sleep(300_000);
    }

    public static void main(String[] args) throws InterruptedException {
        if (args.length > 0) {
            flood(Integer.parseInt(args[0]));
        } else {
            Spin.start("cashier", Market::trade);
            Shop.main(args);
        }
    }
}
