Feature: An account that no step gives
  Scenario: Known
    Given the balance of account "A" is 10
    When the clerk credits 4 to account "A"
    Then the balance of account "A" should be 14

  Scenario: Unknown
    When the clerk credits 5 to account "Z"
    Then it should be refused
