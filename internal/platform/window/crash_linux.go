//go:build gl

package window

/*
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static struct sigaction previous;
static pthread_t guarded;

static void onCrash(int number, siginfo_t *info, void *context) {
	if (!pthread_equal(pthread_self(), guarded)) {
		previous.sa_sigaction(number, info, context); // Go's own, which makes a panic of it
		return;
	}
	static const char message[] = "cannot open a window, as the graphics driver crashed; "
		"the display may have gone away, or the driver may need an update\n";
	(void)!write(STDERR_FILENO, message, sizeof message - 1);
	_exit(2);
}

static void beginGuard(void) {
	guarded = pthread_self();
	sigaction(SIGSEGV, NULL, &previous);
	struct sigaction action = previous; // Go needs its flags and its mask
	action.sa_sigaction = onCrash;
	sigaction(SIGSEGV, &action, NULL);
}

static void endGuard(void) { sigaction(SIGSEGV, &previous, NULL); }
*/
import "C"

// explainCrashes makes a crash on this thread end the process with one line, and not a stack trace, until end is
// called. Mesa crashes if the display goes away while it loads, and a crash in C cannot be recovered from.
func explainCrashes() (end func()) {
	C.beginGuard()
	return func() { C.endGuard() }
}
