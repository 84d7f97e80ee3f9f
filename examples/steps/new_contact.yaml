# Steps that several tasks share. Each gives them `who` and `phone`.
steps:
  - goal: Add {who} to my contacts with the number {phone}.
  - check:
      - screen: "{who}"
      - shell: content query --uri content://contacts/phones --projection number
        contains: "{phone}"
