/* One connection to the control socket. */
#pragma once

/* Answers the client on a thread of its own, if it may command this JVM, and closes `fd`. */
void session_start(int fd);
