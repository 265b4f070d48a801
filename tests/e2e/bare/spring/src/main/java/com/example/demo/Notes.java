package com.example.demo;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.*;

@SpringBootApplication
@RestController
@RequestMapping("/notes")
public class Notes {
  record Note(Long id, String text) {}

  private final Map<Long, Note> notes = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  Note add(@RequestBody Note note) {
    return notes.computeIfAbsent(lastId.incrementAndGet(), id -> new Note(id, note.text()));
  }

  @GetMapping("/{id}")
  ResponseEntity<Note> get(@PathVariable("id") long id) {
    return ResponseEntity.of(Optional.ofNullable(notes.get(id)));
  }

  public static void main(String[] arguments) {
    SpringApplication.run(Notes.class, arguments);
  }
}
