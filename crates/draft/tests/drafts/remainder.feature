Feature: Remainder
  Scenario Outline: Pack
    Given the box size is <s>
    When the packer packs <n> items
    Then the leftover should be <r>
    Examples:
      | s | n | r |
      | 6 | 20 | 2 |
      | 10 | 47 | 7 |
      | 4 | 16 | 0 |
      | 12 | 29 | 5 |
