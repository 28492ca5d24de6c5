Feature: A number that must match
  Scenario: Right PIN
    Given the stored pin is 1234
    And the door is locked
    When the user types a pin of 1234
    Then the door should be unlocked

  Scenario: Wrong PIN
    Given the stored pin is 1234
    And the door is locked
    When the user types a pin of 1111
    Then it should be refused
