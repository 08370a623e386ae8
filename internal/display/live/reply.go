package live

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// A requestError is a fault of the request, and not of the run.
type requestError string

func (e requestError) Error() string { return string(e) }

func badRequest(format string, args ...any) error { return requestError(fmt.Sprintf(format, args...)) }

// jsonHandler sends what answer returns as JSON.
func jsonHandler[T any](answer func(r *http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := answer(r)
		if err != nil {
			replyWithError(w, err)
			return
		}
		body, err := json.Marshal(result)
		if err != nil {
			replyWithError(w, err)
			return
		}
		reply(w, "application/json", body)
	}
}

func reply(w http.ResponseWriter, contentType string, body []byte) {
	// The server's own WriteTimeout would also count the wait for a frame, which has no bound.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(clientTimeout))
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // It fails only if the client has gone.
}

// replyWithError answers 204 if the run has ended. That is no fault, and a browser logs any status from 400 up as one.
func replyWithError(w http.ResponseWriter, err error) {
	_, bad := errors.AsType[requestError](err)
	switch {
	case errors.Is(err, errEnded):
		w.WriteHeader(http.StatusNoContent)
	case bad:
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// countParameter returns a parameter that is a whole number from 0 up, or else the fallback if it is absent.
func countParameter(r *http.Request, name string, fallback int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, badRequest("%s is %q, and must be a whole number from 0 up", name, text)
	}
	return n, nil
}
