# Ten tasks on the simulated phone. Each is judged on the phone's state, is false at the start,
# and fails if any other setting, contact or note changed.
name: starter
only_on: simulated
apps: [com.android.settings, com.google.android.contacts, net.gsantner.markor]

params:
  first: &first_names [Abel, Bruna, Carlos, Dalia, Emeka, Farah, Goran, Hana, Ivo, Jun, Kofi,
    Leila, Mateo, Nadia, Omar, Priya, Quentin, Rosa, Sven, Tomas, Uma, Vera, Wen, Ximena, Yusuf, Zoe]
  last: &last_names [Acosta, Berg, Chen, Diallo, Eriksen, Fontaine, Gupta, Haddad, Ito, Jansen,
    Kowalski, Lindqvist, Moreau, Novak, Okafor, Park, Quiroga, Rossi, Silva, Tanaka, Ueda, Varga]
  namesake: *last_names
  number: {pattern: "+1555#######"}
  old_number: {pattern: "+1555#######"}
  other_firsts: {choices: *first_names, count: 18}
  other_lasts: {choices: *last_names, count: 18}
  other_numbers: {pattern: "+1555#######", count: 18}
  note: &notes [agenda, birthdays, books, budget, chores, diary, errands, films, garden, groceries,
    holiday, ideas, invoices, journal, lessons, meals, minutes, packing, plants, quotes, recipes,
    repairs, songs, taxes, travel, vocabulary, wishes, workouts]
  new_note: *notes
  other_notes: {choices: *notes, count: 16}
  text: [Buy oat milk and six eggs., Call the dentist on Monday., The spare key is under the pot.,
    "Train at 7:45, platform 4.", Water the ferns twice a week., "Don't forget the charger!",
    Return the library books., Rent is due on the 28th., Ask about the 10% discount.,
    Café closes at five.]
  folder: &folders [Archive, Drafts, Family, Projects, School, Work]
  other_folders: {choices: *folders, count: 3}

# What a task's screens show depends on its seed alone: not on the time, nor on the task before.
setup:
  - sim clock stop 2023-10-15T15:34
  - content delete --uri content://com.android.contacts/raw_contacts
  - rm -rf /sdcard/Documents/Markor && mkdir -p /sdcard/Documents/Markor
  - settings put global airplane_mode_on 0
  - settings put global wifi_on 1
  - settings put global bluetooth_on 1

teardown: sim clock run

tasks:
  add_contact:
    goal: Create a new contact for {first} {last}. Their number is {number}.
    max_steps: 20
    setup:
      - &other_contacts >
        sqlite3 /data/data/com.android.providers.contacts/databases/contacts2.db
        "INSERT INTO contacts VALUES (NULL, '{other_firsts}', '{other_lasts}', '{other_numbers}', 'Mobile', '', '', 0)"
    checks:
      - shell: &their_number >
          content query --uri content://contacts/phones --projection number
          --where "display_name = '{first} {last}'"
        equals: "Row: 0 number={number}"
      - unchanged: &phone |
          settings list global; settings list system; settings list secure
          sqlite3 /data/data/com.android.providers.contacts/databases/contacts2.db "SELECT trim(first_name || ' ' || last_name), number, label, email, company, starred FROM contacts"
          find /sdcard/Documents/Markor -mindepth 1
          grep -r '' /sdcard/Documents/Markor || true
        apart_from: "{first} {last}|{number}|Mobile|||0"

  change_number:
    goal: Change the number of the contact {first} {last} to {number}.
    max_steps: 25
    setup: &known_contact
      - *other_contacts
      - >
        sqlite3 /data/data/com.android.providers.contacts/databases/contacts2.db
        "INSERT INTO contacts VALUES (NULL, '{first}', '{last}', '{old_number}', 'Mobile', '', '', 0),
        (NULL, '{first}', '{namesake}', '+15550100', 'Mobile', '', '', 0)"
    checks:
      - shell: *their_number
        equals: "Row: 0 number={number}"
      - unchanged: *phone
        apart_from:
          - "{first} {last}|{old_number}|Mobile|||0"
          - "{first} {last}|{number}|Mobile|||0"

  delete_contact:
    goal: Delete the contact {first} {last}.
    max_steps: 25
    setup: *known_contact
    checks:
      - shell: *their_number
        equals: No result found.
      - unchanged: *phone
        apart_from: "{first} {last}|{old_number}|Mobile|||0"

  wifi_on:
    goal: Turn wifi on.
    max_steps: 20
    setup: settings put global wifi_on 0
    checks:
      - {shell: settings get global wifi_on, equals: 1}
      - {unchanged: *phone, apart_from: wifi_on=}

  wifi_off:
    goal: Turn wifi off.
    max_steps: 20
    setup: settings put global wifi_on 1
    checks:
      - {shell: settings get global wifi_on, equals: 0}
      - {unchanged: *phone, apart_from: wifi_on=}

  bluetooth_on:
    goal: Turn bluetooth on.
    max_steps: 20
    setup: settings put global bluetooth_on 0
    checks:
      - {shell: settings get global bluetooth_on, equals: 1}
      - {unchanged: *phone, apart_from: bluetooth_on=}

  create_note:
    goal: "Create a new note in Markor named {note}.md with the following text: {text}"
    max_steps: 20
    setup:
      - &other_notes echo Notes on {other_notes}. > /sdcard/Documents/Markor/{other_notes}.md
    checks:
      - shell: cat /sdcard/Documents/Markor/{note}.md
        equals: "{text}"
      - {unchanged: *phone, apart_from: "/Markor/{note}.md"}

  delete_note:
    goal: Delete the note in Markor named {note}.md.
    max_steps: 25
    setup:
      - *other_notes
      - &look_alikes |
        cd /sdcard/Documents/Markor
        echo {text} > {note}.md && echo Mine. > my_{note}.md && echo Plain. > {note}.txt
    checks:
      - shell: "[ ! -e /sdcard/Documents/Markor/{note}.md ]"
      - {unchanged: *phone, apart_from: "/Markor/{note}.md"}

  rename_note:
    goal: In Markor, rename the note {note}.md to {new_note}.md.
    max_steps: 25
    setup: [*other_notes, *look_alikes]
    checks:
      - shell: "[ ! -e /sdcard/Documents/Markor/{note}.md ]"
      - shell: cat /sdcard/Documents/Markor/{new_note}.md
        equals: "{text}"
      - {unchanged: *phone, apart_from: ["/Markor/{note}.md", "/Markor/{new_note}.md"]}

  move_note:
    goal: In Markor, move the note {note}.md into the folder {folder}.
    max_steps: 25
    setup:
      - *other_notes
      - *look_alikes
      - mkdir -p /sdcard/Documents/Markor/{folder} /sdcard/Documents/Markor/{other_folders}
    checks:
      - shell: "[ ! -e /sdcard/Documents/Markor/{note}.md ]"
      - shell: cat /sdcard/Documents/Markor/{folder}/{note}.md
        equals: "{text}"
      - {unchanged: *phone, apart_from: ["/Markor/{note}.md", "/Markor/{folder}/{note}.md"]}
