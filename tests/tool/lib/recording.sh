# shellcheck shell=bash
# Recordings with exact figures, for tests of the tool.

# make_recording FILE SECONDS: standard input is a jq expression that yields the events. Times and
# weights are milliseconds, and a stack is an array of "Class.method[:LINE]", "[marker]" or symbols.
make_recording() {
    jq -n --argjson seconds "$2" '
        def ms: . * 1000000;
        def frame:
            if startswith("[") then ["", ., 0, 10]
            else (capture("^(?<holder>[\\s\\S]*)\\.(?<name>[^.:]*)(:(?<line>[0-9]+))?$") |
                  [.holder, .name, (.line // 0 | tonumber), 3]) // ["", ., 0, 8]
            end;
        def frames: map(frame);
        def process(pid; host): ["process", 0, "", {}, pid, host, "Shop", "Test VM", "21", 2];
        def setting(name; value): ["setting", 0, "", {}, name, value];
        def counter(name; added): ["counter", 0, "", {}, name, added];
        def cpu(time; thread; stack; weight):
            ["cpu", (time | ms), thread, {}, (stack | frames), (weight | ms)];
        def wall(time; thread; stack; weight; state):
            ["wall", (time | ms), thread, {}, (stack | frames), (weight | ms), state];
        def alloc(time; thread; stack; bytes; count; class):
            ["alloc", (time | ms), thread, {}, (stack | frames), bytes, count, class];
        def lock(time; thread; stack; weight; owner; held):
            ["lock", (time | ms), thread, {}, (stack | frames), (weight | ms), "shop.Cart", owner,
             (held | frames)];
        def span(time; thread; length; method): ["call_span", (time | ms), thread, {}, (length | ms), method];
        def payment(time; stack; length; card; failed):
            ["shop.Payment", (time | ms), "main", {}, (length | ms), (stack | frames), card, 9, failed];
        def labelled(labels): .[3] = labels;
        def sampled(name; fields): {name: name, "label": name, sampled: true, fields: ([["stack", 7]] + fields)};
        {duration_ns: ($seconds * 1000 | ms),
         types: [sampled("wall"; [["wall_ns", 1], ["state", 6]]),
                 sampled("alloc"; [["bytes", 2], ["count", 0], ["class", 6]]),
                 sampled("lock"; [["wait_ns", 1], ["class", 6], ["owner", 6], ["owner_stack", 7]]),
                 {name: "shop.Payment", "label": "Card payment", custom: true,
                  fields: [["duration_ns", 1], ["stack", 7], ["card", 6], ["count", 3], ["failed", 4]]}],
         events: ['"$(cat)"']}' | "${build:?}/build-tests/programs/write_recording" >"$1"
}

# assert_stacks "LINE|LINE..." ARGUMENT...: what `sampler convert` prints.
assert_stacks() {
    assert_equal "$("${sampler:?}" convert "${@:2}" | paste -sd '|')" "$1" "convert ${*:2}"
}

# make_shop FILE PID HOST: four seconds with every kind of sample.
make_shop() {
    make_recording "$1" 4 <<EOF
        process($2; "$3"), setting("cpu.period"; "10000000"), setting("cpu.clock"; "perf"),
        setting("wall.period"; "100000000"), setting("alloc.period"; "1000"),
        counter("cpu.handler_ns"; 9000), counter("cpu.handler_calls"; 3),
        cpu(100; "main"; ["shop.Main.main:3", "shop.Cart.add:10"]; 40),
        cpu(1100; "main"; ["shop.Main.main:3", "shop.Cart.add:11"]; 10),
        (cpu(2100; "pool-1"; ["shop.Pool.run:5", "shop.Cart.add:10", "_ZN7Monitor4waitEl"]; 20) |
            labelled({endpoint: "/pay"})),
        (cpu(3100; "pool-2"; ["[truncated]", "shop.Db.query:7"]; 10) | labelled({endpoint: "/list"})),
        cpu(3200; "pool-2"; ["[unsampled]"]; 20),
        wall(0; "pool-1"; ["shop.Pool.run", "shop.Pool.idle"]; 2000; "WAITING"),
        wall(2000; "pool-1"; ["shop.Pool.run", "shop.Db.query"]; 1000; "RUNNABLE"),
        alloc(500; "main"; ["shop.Main.main"]; 3000; 30; "byte[]"),
        lock(600; "pool-2"; ["shop.Pool.run"]; 5; "main"; ["shop.Cart.add", "java.lang.Thread.sleep"]),
        span(2050; "pool-1"; 500; "shop.Pool.run"), span(3000; "pool-2"; 150; "shop.Pool.run"),
        ["call", 2050000000, "pool-1", {}, 500000000, [], "shop.Pool.run", "java.io.IOException", 0],
        ["calls", 3900000000, "", {}, (["shop.Pool.run"] | frames), "shop.Pool.run", "", 10,
            668000000, 668000000, 500000000, "2000000:8 150000000:1 500000000:1"],
        ["gc", 1500000000, "", {}, 7000000, 1000000, "Full"]
EOF
}
