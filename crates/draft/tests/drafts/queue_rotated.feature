Feature: Round robin
  Scenario: Join
    Given the queue is "Ann", "Bob"
    When "Cy" arrives
    Then the queue should be "Ann", "Bob", "Cy"
  Scenario: Turn
    Given the queue is "Ann", "Bob", "Cy"
    When the turn ends
    Then the queue should be "Bob", "Cy", "Ann"
