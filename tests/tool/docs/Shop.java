package com.acme;

import jakarta.ws.rs.GET;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import sampler.Event;
import sampler.Name;
import sampler.Sampler;
import sampler.Scope;

/** The service that the manual speaks of. It computes, allocates, leaks, contends and fails. */
public final class Shop {
    private static final Object TILL = new Object();
    private static final Object[] LEAKED = new Object[32];
    private static volatile Object garbage;
    private static volatile long sum;

    private Shop() {}

    /** One order in three takes over 50 ms. */
    static void checkout(int order) throws IOException {
        synchronized (TILL) {
            Stock.reserve(OrderDao.find(order));
        }
        Card.pay(order);
    }

    @GET
    @SuppressWarnings("try")
    static void handle(int order) {
        Payment payment = new Payment();
        try (Scope scope = Sampler.label("endpoint", "/pay")) {
            payment.begin();
            try {
                checkout(order);
            } catch (IOException declined) {
                payment.failed = true;
            }
            payment.commit();
        }
    }

    static void compute(int steps) {
        for (int i = 0; i < steps; i++) {
            sum = sum * 31 + i;
        }
    }

    static void pause(int milliseconds) {
        LockSupport.parkNanos(milliseconds * 1_000_000L);
    }

    private static void serve(int orders) {
        for (int order = 0; order < orders; order++) {
            handle(order);
            LEAKED[order % LEAKED.length] = new long[32_000];
            for (int i = 0; i < 10; i++) {
                garbage = new byte[64_000];
            }
        }
    }

    public static void open(int orders) {
        new Thread(() -> serve(orders), "http-1").start();
        serve(orders);
    }

    public static void main(String[] args) {
        System.out.println("ready");
        open(Integer.MAX_VALUE);
    }

    @Name("shop.Payment")
    private static final class Payment extends Event {
        boolean failed;
    }
}

final class OrderDao {
    static int find(int order) {
        Shop.compute(100_000);
        return order;
    }
}

final class Stock {
    static void reserve(int order) {
        Shop.pause(15);
    }
}

final class Card {
    static void pay(int order) throws IOException {
        if (order % 3 == 0) {
            Shop.compute(2_000_000);
            Shop.pause(50);
        } else if (order % 5 == 0) {
            throw new IOException("declined");
        }
    }
}
