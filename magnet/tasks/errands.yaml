# The suite of `magnet continual`. Its first three tasks are of kinds that the seeded demos show,
# with other values. The last three are new, and take a model to work out.
name: errands
only_on: simulated
apps: [com.android.settings, com.google.android.contacts, net.gsantner.markor]

params:
  first: [Anouk, Bao, Ciro, Dagny, Enzo, Femi, Gita, Hugo, Ines, Joss]
  last: [Abara, Brandt, Costa, Dumas, Engel, Farouk, Grieg, Horvat]
  number: {pattern: "+4420########"}
  note: [attic, bikes, camping, dinner, exams, fences, gifts, hikes]
  text: [Oil the gate., Book the ferry for June., Two tins of white paint., Ring the vet at nine.]

setup:
  - sim clock stop 2024-03-04T09:10
  - content delete --uri content://com.android.contacts/raw_contacts
  - rm -rf /sdcard/Documents/Markor && mkdir -p /sdcard/Documents/Markor
  - settings put global airplane_mode_on 0
  - settings put global wifi_on 1
  - settings put global bluetooth_on 1

teardown: sim clock run

tasks:
  new_contact:
    goal: Create a new contact for {first} {last}. Their number is {number}.
    max_steps: 20
    checks:
      - shell: >
          content query --uri content://contacts/phones --projection number
          --where "display_name = '{first} {last}'"
        equals: "Row: 0 number={number}"

  new_note:
    goal: "Create a new note in Markor named {note}.md with the following text: {text}"
    max_steps: 20
    checks:
      - {shell: "cat /sdcard/Documents/Markor/{note}.md", equals: "{text}"}

  go_offline:
    goal: Turn wifi off.
    max_steps: 20
    checks:
      - {shell: settings get global wifi_on, equals: 0}
      - {shell: settings get global bluetooth_on, equals: 1}

  flight_mode:
    goal: Turn airplane mode on.
    max_steps: 20
    checks:
      - {shell: settings get global airplane_mode_on, equals: 1}

  new_folder:
    goal: Create a new folder in Markor named {note}.
    max_steps: 20
    checks:
      - shell: "[ -d /sdcard/Documents/Markor/{note} ]"

  drop_note:
    goal: Remove the note {note}.md from Markor.
    max_steps: 20
    setup: cd /sdcard/Documents/Markor && echo {text} > {note}.md && echo Keep. > keep.md
    checks:
      - {shell: ls /sdcard/Documents/Markor, equals: keep.md}
