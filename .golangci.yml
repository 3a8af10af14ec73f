version: "2"

run:
  tests: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  # errcheck, govet, ineffassign, staticcheck and unused
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - intrange
    - nilnesserr
    - nolintlint
    - reassign
    - unconvert
    - usestdlibvars
    - wastedassign

  exclusions:
    presets:
      - std-error-handling
    rules:
      # MCP has deprecated roots, but clients still say where their project is that way.
      - linters: [staticcheck]
        text: the roots feature is deprecated

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    # Which of this module's packages each part may import. "$" ends an exact
    # name. Where "!$test" stands, tests may also import the host, to run in it.
    depguard:
      rules:
        host:
          list-mode: lax
          files:
            - "${config-path}/host/**"
          allow:
            - github.com/playhead-dev/playhead/sdk$
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/pluginpb
            - github.com/playhead-dev/playhead/sdk/child
            - github.com/playhead-dev/playhead/sdk/verbs
            - github.com/playhead-dev/playhead/sdk/game
            - github.com/playhead-dev/playhead/sdk/lockstep/replay
            - github.com/playhead-dev/playhead/host
            - github.com/playhead-dev/playhead/internal/hostname
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: the host knows only the SDK, never an engine
        viewer:
          list-mode: lax
          files:
            - "${config-path}/viewer/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk$
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/pluginpb
            - github.com/playhead-dev/playhead/viewer
            - github.com/playhead-dev/playhead/internal/hostname
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: the viewer knows only the SDK, never an engine
        tool:
          list-mode: lax
          files:
            - "${config-path}/sdk/tool/**"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: sdk/tool stands alone
            - pkg: github.com/hashicorp
              desc: games embed this package
            - pkg: google.golang.org
              desc: games embed this package
        sdk:
          list-mode: lax
          files:
            - "${config-path}/sdk/*.go"
            - "${config-path}/sdk/pluginpb/**"
          allow:
            - github.com/playhead-dev/playhead/sdk$
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/pluginpb
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: the SDK imports only sdk/tool and its protocol
        game:
          list-mode: lax
          files:
            - "${config-path}/sdk/game/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: what an engine implements knows nothing of what runs it
        verbs:
          list-mode: lax
          files:
            - "${config-path}/sdk/verbs/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/game
            - github.com/playhead-dev/playhead/sdk/pluginpb
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: the host lists these, and must not need lockstep for it
        picture:
          list-mode: lax
          files:
            - "${config-path}/sdk/lockstep/internal/picture/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/game
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: each part of lockstep imports only those below it
        timeline:
          list-mode: lax
          files:
            - "${config-path}/sdk/lockstep/internal/timeline/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/game
            - github.com/playhead-dev/playhead/sdk/lockstep/replay
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: each part of lockstep imports only those below it
        run:
          list-mode: lax
          files:
            - "${config-path}/sdk/lockstep/internal/run/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/game
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: each part of lockstep imports only those below it
        inquiry:
          list-mode: lax
          files:
            - "${config-path}/sdk/lockstep/internal/inquiry/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/game
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/picture
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/run
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: each part of lockstep imports only those below it
        playback:
          list-mode: lax
          files:
            - "${config-path}/sdk/lockstep/internal/playback/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/game
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/picture
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/run
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry
            - github.com/playhead-dev/playhead/sdk/lockstep/replay
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/search
            - github.com/playhead-dev/playhead/sdk/verbs
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: each part of lockstep imports only those below it
        session:
          list-mode: lax
          files:
            - "${config-path}/sdk/lockstep/internal/session/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/game
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/picture
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/run
            - github.com/playhead-dev/playhead/sdk$
            - github.com/playhead-dev/playhead/sdk/verbs
            - github.com/playhead-dev/playhead/sdk/lockstep/replay
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: each part of lockstep imports only those below it
        search:
          list-mode: lax
          files:
            - "${config-path}/sdk/lockstep/internal/search/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/sdk/game
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/picture
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/run
            - github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry
            - github.com/playhead-dev/playhead/sdk/verbs
            - github.com/playhead-dev/playhead/sdk/lockstep/explore
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: each part of lockstep imports only those below it
        sdk-extensions:
          list-mode: lax
          files:
            - "${config-path}/sdk/lockstep/**"
            - "${config-path}/sdk/sdktest/**"
            - "${config-path}/sdk/bridge/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: this imports only the SDK
        third-party:
          list-mode: lax
          files:
            - "${config-path}/cmd/playhead/starter/**"
            - "${config-path}/examples/libretro/**"
          allow:
            - github.com/playhead-dev/playhead/sdk
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: this shows what a stranger can do with the SDK alone
        pico8:
          list-mode: lax
          files:
            - "${config-path}/plugins/pico8/*.go"
            - "${config-path}/plugins/pico8/demo/**"
            - "${config-path}/plugins/pico8/names/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk
            - github.com/playhead-dev/playhead/plugins/pico8
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: a built-in plugin uses only what anyone's can
        web:
          list-mode: lax
          files:
            - "${config-path}/plugins/web/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk
            - github.com/playhead-dev/playhead/plugins/web
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: a built-in plugin uses only what anyone's can
        godot:
          list-mode: lax
          files:
            - "${config-path}/plugins/godot/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk
            - github.com/playhead-dev/playhead/plugins/godot
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: a built-in plugin uses only what anyone's can
        love:
          list-mode: lax
          files:
            - "${config-path}/plugins/love/**"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: a built-in plugin uses only what anyone's can
        cart:
          list-mode: lax
          files:
            - "${config-path}/plugins/pico8/cart/**"
          allow:
            - github.com/playhead-dev/playhead/plugins/pico8/cart
            - github.com/playhead-dev/playhead/plugins/pico8/lua/syntax
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: the cart reader needs only the syntax, to tell code from other files
        lua:
          list-mode: lax
          files:
            - "${config-path}/plugins/pico8/lua/**"
          allow:
            - github.com/playhead-dev/playhead/plugins/pico8/lua
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: the language stands alone
        console:
          list-mode: lax
          files:
            - "${config-path}/plugins/pico8/console/**"
          allow:
            - github.com/playhead-dev/playhead/plugins/pico8/cart
            - github.com/playhead-dev/playhead/plugins/pico8/console
            - github.com/playhead-dev/playhead/plugins/pico8/lua
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: the console imports only cart and lua
        official:
          list-mode: lax
          files:
            - "${config-path}/plugins/pico8/official/**"
          allow:
            - github.com/playhead-dev/playhead/plugins/pico8/cart
            - github.com/playhead-dev/playhead/plugins/pico8/console
            - github.com/playhead-dev/playhead/plugins/pico8/lua
            - github.com/playhead-dev/playhead/plugins/pico8/official
            - github.com/playhead-dev/playhead/sdk/child
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: the official engine imports only cart, lua, console and sdk/child
        okinawa:
          list-mode: lax
          files:
            - "${config-path}/plugins/okinawa/*.go"
            - "!$test"
          allow:
            - github.com/playhead-dev/playhead/sdk
            - github.com/playhead-dev/playhead/plugins/okinawa
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: a built-in plugin uses only what anyone's can
        inapp:
          list-mode: lax
          files:
            - "${config-path}/plugins/okinawa/inapp/**"
          allow:
            - github.com/playhead-dev/playhead/sdk/tool
            - github.com/playhead-dev/playhead/plugins/okinawa/inapp
          deny:
            - pkg: github.com/playhead-dev/playhead
              desc: the in-app library imports only sdk/tool
            - pkg: github.com/hashicorp
              desc: games embed this package
            - pkg: google.golang.org
              desc: games embed this package
