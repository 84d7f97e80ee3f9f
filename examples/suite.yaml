# magnet sweep examples/suite.yaml --workflows examples/workflows --retries 1
#
# One task fails on purpose and one is flaky, so that the report has something to show.
only_on: simulated
apps: [com.android.settings, com.google.android.contacts, com.simplemobiletools.smsmessenger]

params:
  name: [Ada Byron, Bo Lee, Carmen Ruiz]
  number: {pattern: "+1555#######"}

setup:
  - clear: com.android.providers.contacts
  - settings put global wifi_on 1
teardown: sim fault clear

tasks:
  wifi_off_and_on:  # A check half way.
    tags: smoke
    steps:
      - goal: Turn Wi-Fi off.
      - check: {control: Wi-Fi, checked: false}
      - goal: Turn Wi-Fi on.
      - check:
          - {control: Wi-Fi, checked: true}
          - {shell: settings get global wifi_on, equals: 1}

  text_a_new_contact:  # Two apps.
    tags: smoke
    steps:
      - include: steps/new_contact.yaml
        with: {who: "{name}", phone: "{number}"}
      - call: send_text
        with: {to: "{name}", text: See you at 7:30.}
      - check:
          - matches: 'See you at \d+:\d\d'
          - {shell: content query --uri content://sms/sent, contains: "{number}"}

  link_fills_the_draft:  # No goal: a link, and what it must show.
    steps:
      - setup: {open_link: "sms:{number}?body=Hello"}
      - check: {control: thread_type_message, equals: Hello}

  flaky_settings:  # The app crashes the first time only.
    tags: faults
    setup: sim fault crash com.android.settings touch 1 once
    goal: Turn Wi-Fi off.
    checks: {control: Wi-Fi, checked: false}

  crashing_contacts:  # The app crashes every time.
    tags: faults
    setup: sim fault crash com.google.android.contacts touch 1
    steps:
      - include: steps/new_contact.yaml
        with: {who: "{name}", phone: "{number}"}

  call_a_contact:
    skip: The simulated phone places no calls.
    goal: Call {name}.
    checks: {screen: Calling}
