# shellcheck shell=bash
# The harness, with helpers for tests of `sampler serve`.

# shellcheck source=tests/api.sh
. "$(dirname "${BASH_SOURCE[0]}")/api.sh"

need_tool curl

# serve TARGET ARGUMENT...: starts it with its messages in `log`, and sets $server and $url.
serve() {
    rm -f log
    spawn "$sampler" serve "$@" --listen 0 2>log
    # shellcheck disable=SC2034
    server=$pid
    wait_for_line log 'serving http://127.0.0.1:[0-9]+/'
    url=$(grep -o 'http://[0-9.:]*' log)
}

# get PATH [ARGUMENT...]
get() {
    curl -sS --noproxy '*' --max-time 60 "${@:2}" "$url$1"
}

# has_metric REGEX: scrapes into the file `scraped`.
has_metric() {
    get /metrics >scraped && grep -Eq -- "$1" scraped
}

# metric TEXT: the value of the series that ends so, in the last scrape.
metric() {
    grep -F -- "$1 " scraped | grep -v '^#' | awk '{ print $NF }'
}
