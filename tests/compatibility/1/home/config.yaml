# Every key of version 1.
version: 1
agent: command:./agent
limits: {timeout_s: 120, prompt_bytes: 60000, answer_tokens: 8000, repairs: 0}
bob: {accept_license: false, team_id: a-team, max_cost: 1.5}
claude: {model: a-model}
codex: {model: a-model}
gemini: {model: a-model}
openai: {model: a-model, base_url: "http://127.0.0.1:8080/v1", api_key_env: FIRST_KEY}
anthropic: {model: a-model, base_url: "http://127.0.0.1:8081", api_key_env: SECOND_KEY}
