# Reads rows of measure, contender and value, and prints each one's median and quartiles.

function quantile(key, fraction,    at, below) {
    at = 1 + (count[key] - 1) * fraction
    below = int(at)
    return value[key, below] + (at - below) * (value[key, below + 1] - value[key, below])
}

function figure(number,    size) {
    size = number < 0 ? -number : number
    return sprintf(size >= 100 ? "%.0f" : size >= 10 ? "%.1f" : "%.2f", number)
}

{
    key = $1 SUBSEP $2
    if (!($1 in contenders))
        measures[++measure_count] = $1
    if (!(key in count))
        contender[$1, ++contenders[$1]] = $2
    for (at = ++count[key]; at > 1 && value[key, at - 1] > $3 + 0; at--)
        value[key, at] = value[key, at - 1]
    value[key, at] = $3 + 0
}

END {
    for (m = 1; m <= measure_count; m++) {
        print "  " measures[m]
        peer = measures[m] SUBSEP "peer"
        for (c = 1; c <= contenders[measures[m]]; c++) {
            name = contender[measures[m], c]
            key = measures[m] SUBSEP name
            line = sprintf("    %-24s %10s", name, figure(quantile(key, 0.5)))
            if (count[key] > 1)
                line = line sprintf("  (%s to %s, n=%d)", figure(quantile(key, 0.25)),
                                    figure(quantile(key, 0.75)), count[key])
            if (key != peer && (peer in count) && quantile(peer, 0.5) > 0)
                line = sprintf("%-68s %.2f of the peer", line,
                               quantile(key, 0.5) / quantile(peer, 0.5))
            print line
        }
    }
}
