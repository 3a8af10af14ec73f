# The scenarios of MCP's conformance suite that need something that Playhead does not offer.
server:
  # It has no prompts and no resources, and so nothing to complete.
  - completion-complete
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - resources-subscribe
  - resources-unsubscribe
  # A result is text and pictures.
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-mixed-content
  # A game's log is in the result, not in notifications.
  - tools-call-with-logging
  # Its tools ask neither the model nor the user anything.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  # Its schemas have no $ref or $defs, which some clients mishandle.
  - json-schema-2020-12
  # A stream cannot be resumed: a call whose connection drops is cancelled.
  - server-sse-polling
