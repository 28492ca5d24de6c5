Feature: Safe
  Scenario: Correct code
    Given the safe is locked
    When the user enters 4711
    Then the safe should be open
  Scenario: Wrong code
    Given the safe is locked
    When the user enters 1000
    Then the safe should be locked
