// A fixed port, and no go.sum.
package main

import (
	"encoding/json"
	"log"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/go-chi/chi/v5"
)

const address = "localhost:8080"

type note struct {
	ID   int64  `json:"id"`
	Text string `json:"text"`
}

var (
	notes  sync.Map
	lastID atomic.Int64
)

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(body)
}

func addNote(w http.ResponseWriter, r *http.Request) {
	var added note
	if json.NewDecoder(r.Body).Decode(&added) != nil {
		reply(w, http.StatusBadRequest, nil)
		return
	}
	added.ID = lastID.Add(1)
	notes.Store(strconv.FormatInt(added.ID, 10), added)
	reply(w, http.StatusCreated, added)
}

func getNote(w http.ResponseWriter, r *http.Request) {
	if found, ok := notes.Load(chi.URLParam(r, "id")); ok {
		reply(w, http.StatusOK, found)
		return
	}
	reply(w, http.StatusNotFound, nil)
}

func main() {
	router := chi.NewRouter()
	router.Post("/notes", addNote)
	router.Get("/notes/{id}", getNote)
	log.Fatal(http.ListenAndServe(address, router))
}
