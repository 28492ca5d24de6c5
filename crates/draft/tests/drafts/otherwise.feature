Feature: Stated rules and a catch-all
  Scenario: Allowed
    Given the door is closed
    When the user loads a weight
    And the weight is at most 8
    Then set the load to the weight

  Scenario: Anything else
    Given no other scenario applies
    When the user loads a weight
    Then it should be refused
