#!/usr/bin/env bash
# top shows a running JVM in a real terminal, answers its keys, and prints snapshots into a pipe.
. "$(dirname "$0")/../residents.sh"

need_tool tmux
resident -Xmn16m Shop
jvm=$pid

# A signal ends even a watcher whose reader has stalled.
mkfifo unread
exec 3<>unread
dd if=/dev/zero of=unread oflag=nonblock 2>/dev/null || true
spawn "$sampler" stream "$jvm" >unread
stalled=$pid
wait_for grep -q pipe_w "/proc/$stalled/wchan"
kill -TERM "$stalled"

"$sampler" top "$jvm" -d 2s --delay 1s -n 0 --trace Shop.checkout -i 2ms >plain
assert_matches plain '^Heap [0-9.]+ [KM]iB of .* allocating [0-9.]+ MiB/s'
assert_matches plain 'threads [0-9]+ +classes [0-9,]+ .* our cost [0-9.]+%'
assert_equal "$(sed -n '/^Notice/p' plain | sort | uniq -d)" "" "repeated notices"
assert_matches plain '% +Spin.steps$'
assert_matches plain 'sleeping +main +in Shop.main$'
assert_matches plain ' long\[\]$'
assert_matches plain 's .* Shop.Till$'
assert_matches plain 's +Shop.checkout$'
assert_contains plain '店員 "\\x1b[2J\n-3'

terminal=(tmux -u -S "$scratch/tmux" -f /dev/null)
spawn "${terminal[@]}" -D
wait_for test -S tmux
"${terminal[@]}" new-session -d -x 100 -y 40 "'$sampler' top $jvm --delay 1s -i 2ms --trace Shop.chekout; echo status \$?; sleep 60"
shows() { "${terminal[@]}" capture-pane -p >screen && grep -Eq -- "$1" screen; }
press() { "${terminal[@]}" send-keys "$@"; }

wait_for shows 'Spin.steps'
wait_for shows 'clerk-2'
first=$(head -n 1 screen)
has_moved_on() { shows 'up to' && [[ $(head -n 1 screen) != "$first" ]]; }
wait_for has_moved_on
wait_for shows 'trace=Shop.chekout matched no method'
press p
wait_for shows PAUSED
press s
wait_for shows 'Total\*'
press / s t e p s Enter
wait_for shows 'Filter: steps  '
assert_lacks screen 'Shop.(serve|price)'
press Enter
wait_for shows 'Callers: Spin.steps'
assert_matches screen '100.0% +Shop.price'
press Enter
wait_for shows '100.0% +Shop.checkout'
press Left Left Left 2 / 店 Enter Enter
wait_for shows 'Stack: 店員'
assert_contains screen Shop.serve

"${terminal[@]}" resize-window -x 30 -y 9
wait_for shows '^ PAUSED  Filter: 店'
assert_equal "$(wc -l <screen)" 9 "lines"
press q
wait_for shows 'status 0'
"${terminal[@]}" kill-server
wait_for has_recordings "$jvm" 0
