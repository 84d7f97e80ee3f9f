# How each family of models writes actions, sizes images and names points.
# A model gets the first profile that fits its name, or else `elements`. `match` is a pattern for
# any version. `since` maps a pattern to the least version that must follow it, so a version newer
# than any here gets its family's latest profile. Patterns see a name in lower case, with one dash
# in place of any punctuation.

syntaxes:
  # A syntax accepts more verbs and argument names than any prompt offers: tuned models fall back
  # on the spelling that they were trained with, whatever they are asked for.
  general: &general
    reader: json
    verbs:
      click: click
      tap: click
      click_at: click
      double_tap: double_tap
      long_press: long_press
      input_text: input_text
      type: input_text
      type_text_at: input_text
      keyboard_enter: keyboard_enter
      scroll: scroll
      swipe: swipe
      navigate_back: navigate_back
      go_back: navigate_back
      navigate_home: navigate_home
      open_app: open_app
      wait: wait
      answer: answer
      status: status
    arguments:
      index: [index, element]
      point: [point, coordinate, box_2d, bbox_2d]
      end: [end]
      text: [text, app_name]
      clear: [clear_text]
      submit: [press_enter]
      direction: [direction]
      status: [goal_status]
      confirm: [confirm, safety_decision]
    typing_replaces: true

  mobile_use: &mobile_use
    reader: json
    verbs:
      click: click
      double_click: double_tap
      long_press: long_press
      swipe: swipe
      drag: swipe
      type: input_text
      key: button
      system_button: button
      open: open_app
      wait: wait
      answer: answer
      terminate: status
      interact: hand_over
      ask_user: hand_over
    arguments:
      point: [coordinate, start_coordinate, point_2d, bbox_2d]
      end: [coordinate2, end_coordinate]
      text: [text, button]
      direction: [direction]
      status: [status]

  ui_tars: &ui_tars
    reader: call
    verbs:
      click: click
      long_press: long_press
      type: input_text
      scroll: scroll
      drag: swipe
      open_app: open_app
      press_back: navigate_back
      press_home: navigate_home
      press_enter: keyboard_enter
      wait: wait
      finished: finish
      call_user: hand_over
    arguments:
      point: [point, start_point, start_box]
      end: [end_point, end_box]
      text: [content, app_name]
      direction: [direction]
    newline_submits: true

  os_atlas: &os_atlas
    reader: keyword
    verbs:
      click: click
      long_press: long_press
      type: input_text
      scroll: swipe  # its training data names the finger's direction
      open_app: open_app
      press_back: navigate_back
      press_home: navigate_home
      enter: keyboard_enter
      press_enter: keyboard_enter
      wait: wait
      complete: finish
      impossible: give_up
    arguments:
      point: [point]
      text: [value]
      direction: [value]

  autoglm: &autoglm
    reader: call
    verbs:
      tap: click
      double tap: double_tap
      long press: long_press
      type: input_text
      type_name: input_text
      swipe: swipe
      launch: open_app
      back: navigate_back
      home: navigate_home
      wait: wait
      note: wait
      call_api: wait
      take_over: hand_over
      interact: hand_over
      finish: finish
    arguments:
      point: [element, start]
      end: [end]
      text: [text, app, message]
      confirm: [message]
    typing_replaces: true

profiles:
  ui-tars-1.5:
    # Doubao's hosted 1.5 is another model than the open one, and keeps the frame of 1.0.
    since: {'^(?!.*doubao).*ui-?tars': '1.5'}
    match: '^(?!.*doubao).*1-5-?ui-?tars'
    syntax: *ui_tars
    sizing: {multiple: 28, min_patches: 100, max_patches: 2560}
    frame: {}
    tuned: true
    form: &ui_tars_form |-
      Thought: what you see and what comes next
      Action: ACTION
    actions:
      - click(point='<point>x y</point>')
      - long_press(point='<point>x y</point>')
      - type(content='text'), where a closing \n submits it
      - scroll(point='<point>x y</point>', direction='down'), or up, left, right
      - drag(start_point='<point>x y</point>', end_point='<point>x y</point>')
      - open_app(app_name='name')
      - press_back()
      - press_home()
      - finished(content='the answer, if the goal asks for one')

  ui-tars-1.0:
    match: 'ui-?tars'
    syntax: *ui_tars
    sizing: {multiple: 28, min_patches: 100, max_patches: 2560}
    frame: {scale: 1000}
    tuned: true
    form: *ui_tars_form
    actions:
      - click(start_box='<|box_start|>(x,y)<|box_end|>')
      - long_press(start_box='<|box_start|>(x,y)<|box_end|>')
      - type(content='text')
      - scroll(start_box='<|box_start|>(x,y)<|box_end|>', end_box='<|box_start|>(x,y)<|box_end|>')
      - open_app(app_name='name')
      - press_back()
      - press_home()
      - finished(content='the answer, if the goal asks for one')

  os-atlas:
    match: 'os-?atlas'
    syntax: *os_atlas
    sizing: &factor_28 {multiple: 28, min_patches: 4, max_patches: 1280}
    frame: {scale: 1000}
    tuned: true
    form: |-
      thoughts: what you see and what comes next
      actions: ACTION
    actions:
      - CLICK <point>[[x, y]]</point>
      - TYPE [text]
      - SCROLL [UP], or DOWN, LEFT, RIGHT, for the way the finger moves
      - OPEN_APP [name]
      - PRESS_BACK
      - PRESS_HOME
      - WAIT
      - COMPLETE

  autoglm-phone:
    match: 'auto-?glm'
    syntax: *autoglm
    sizing: {multiple: 28, min_patches: 16, max_patches: 2560}
    frame: {scale: 1000}
    tuned: true
    form: <think>what you see and what comes next</think><answer>ACTION</answer>
    actions:
      - do(action="Tap", element=[x,y]), adding message="why" where the user must agree first
      - do(action="Long Press", element=[x,y])
      - do(action="Double Tap", element=[x,y])
      - do(action="Type", text="text")
      - do(action="Swipe", start=[x,y], end=[x,y])
      - do(action="Launch", app="name")
      - do(action="Back")
      - do(action="Home")
      - do(action="Wait", duration="2 seconds")
      - do(action="Take_over", message="why you cannot go on")
      - finish(message="the answer, if the goal asks for one")

  mai-ui:
    match: 'mai-?ui'
    syntax: *mobile_use
    sizing: &factor_32 {multiple: 32, min_patches: 4, max_patches: 1280}
    frame: {scale: 999}
    tuned: true
    form: |-
      <thinking>what you see and what comes next</thinking>
      <tool_call>
      {"name": "mobile_use", "arguments": ACTION}
      </tool_call>
    actions:
      - &click '{"action": "click", "coordinate": [x, y]}'
      - &long_press '{"action": "long_press", "coordinate": [x, y]}'
      - &type '{"action": "type", "text": "text"}'
      - '{"action": "swipe", "direction": "up", "coordinate": [x, y]}, or down, left, right'
      - '{"action": "drag", "start_coordinate": [x, y], "end_coordinate": [x, y]}'
      - &open '{"action": "open", "text": "app name"}'
      - '{"action": "system_button", "button": "back"}, or home, enter'
      - &wait '{"action": "wait"}'
      - &answer '{"action": "answer", "text": "the answer"}'
      - '{"action": "terminate", "status": "success"}, or fail'

  gui-owl-1.5:
    since: {'gui-?owl': '1.5'}
    syntax: *mobile_use
    sizing: *factor_32
    frame: {scale: 1000}
    tuned: true
    form: &tool_call_form |-
      Action: the step in a few words
      <tool_call>
      {"name": "mobile_use", "arguments": ACTION}
      </tool_call>
    actions: &mobile_use_actions
      - *click
      - *long_press
      - *type
      - '{"action": "swipe", "coordinate": [x, y], "coordinate2": [x, y]}'
      - *open
      - '{"action": "system_button", "button": "Back"}, or Home, Enter'
      - *wait
      - *answer
      - '{"action": "terminate", "status": "success"}, or failure'

  gui-owl:
    match: 'gui-?owl'
    syntax: *mobile_use
    sizing: *factor_28
    frame: {}
    tuned: true
    form: *tool_call_form
    actions: *mobile_use_actions

  qwen3-vl:
    since: {'qwen(?=.*(vl|omni))(-?vl)?': '3', qwen: '3.5'}  # from 3.5 on, every Qwen sees
    greedy: false
    syntax: *mobile_use
    sizing: *factor_32
    frame: {scale: 999}
    form: *tool_call_form
    actions: *mobile_use_actions

  qwen2.5-vl:
    since: {'qwen(?=.*vl)(-?vl)?': '2.5'}
    syntax: *mobile_use
    sizing: *factor_28
    frame: {}
    form: *tool_call_form
    actions: *mobile_use_actions

  gemini:
    match: 'gemini'
    greedy: false
    syntax: *general
    sizing: {max_edge: 1536}
    frame: {scale: 1000, y_first: true}

  # These two keep within the smallest limits of their family, so no tier resizes the image again.
  claude:
    match: 'claude|^(haiku|sonnet|opus)'
    greedy: false
    syntax: *general
    sizing: {max_edge: 1568, patch: 28, max_patches: 1568}
    frame: {}

  gpt:
    match: 'gpt-?(4-?o|chat|latest)|^o\d+($|-)'
    since: {gpt: '4.1'}
    greedy: false
    syntax: *general
    sizing: {max_edge: 2048, max_short_edge: 768, patch: 32, max_patches: 1536}
    frame: {}

  elements:
    syntax: *general
    sizing: {max_edge: 1280}
