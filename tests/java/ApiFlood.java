import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import sampler.Event;
import sampler.Name;
import sampler.Sampler;
import sampler.Scope;

/** Threads commit numbered events, whose text and label follow from the number. Usage: KIND */
@SuppressWarnings("try")
final class ApiFlood {
    private static final String[] MIDDLES = {"a", "\u00e9", "\u0100", "\0", "\ud83d\ude00"};

    @Name("flood")
    static final class Flood extends Event {
        String text;
        long number;
        String empty;
        long elapsed;
    }

    @Name("bare")
    static final class Bare extends Event {}

    private ApiFlood() {}

    static String repeat(char letter, int count) {
        return new String(new char[count]).replace('\0', letter);
    }

    static void commit(int number) {
        long start = System.nanoTime();
        Flood event = new Flood();
        event.begin();
        event.number = number;
        event.text = repeat('x', number % 500 == 499 ? 3 * number : number % 19)
                + MIDDLES[number % MIDDLES.length] + repeat('y', number % 11);
        event.end();
        event.elapsed = System.nanoTime() - start;
        event.commit();
    }

    static void flood() {
        for (int number = 0; number < 2000; number++) {
            try (Scope scope = Sampler.label("rest", number % 3 == 0 ? null : "" + number % 3)) {
                commit(number);
            }
        }
        new Bare().commit();
    }

    public static void main(String[] args) throws Exception {
        ThreadFactory factory = ApiLabels.factory(args[0]);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            threads.add(factory.newThread(ApiFlood::flood));
            threads.get(i).setName("flood-" + i);
            threads.get(i).start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
