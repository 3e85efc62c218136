# Save this as .github/workflows/bugbrief.yml on your default branch.
name: bugbrief

on:
  schedule:
    # In a public repository, GitHub turns this workflow off after 60 days without activity.
    - cron: "17,47 * * * *"
  issue_comment:
    types: [created, edited]
  workflow_dispatch:

permissions:
  contents: read
  issues: write
  pull-requests: write # To turn down a command there with a reaction. Everything else works with read.

jobs:
  summarize:
    # Commands are answered at once. Other comments wait for the schedule, and a summary starts nothing.
    if: >-
      github.event_name != 'issue_comment' ||
      (!github.event.issue.pull_request && github.event.comment.user.type != 'Bot' &&
      (contains(github.event.comment.body, 'summari') || contains(github.event.comment.body, '/sum')) &&
      !(contains(github.event.comment.body, '<!-- bugbrief') && endsWith(github.event.comment.body, '-->')))
    # Runs share no database, so two at once could both post. Each run serves every command that is waiting.
    concurrency:
      group: bugbrief
      cancel-in-progress: false
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      # Replace the placeholder with a repository that holds a copy of bugbrief, and a commit of it.
      - uses: YOUR-ACCOUNT/bugbrief@COMMIT
        with:
          live: false # Read the comments in one run's log, then set this to true.
          # With these a language model picks the lines, and the threads are sent to it.
          # llm-url: https://llm.example.org/v1
          # llm-model: NAME
          # llm-token: ${{ secrets.LLM_API_KEY }}
