Feature: Notes
  Scenario Outline: Multiples of twenty
    Given the balance is $500
    When the customer withdraws $<a>
    Then the balance should be $<b>
    Examples:
      | a   | b   |
      | 20  | 480 |
      | 60  | 440 |
      | 100 | 400 |
  Scenario Outline: Not a multiple of 20
    Given the balance is $500
    When the customer withdraws $<a>
    Then the withdrawal should be refused
    Examples:
      | a  |
      | 30 |
      | 75 |
